package game

var banner string
