// Package enginetest tests the C library and its bindings, in real engines and against real servers.
//
// Each engine has a program in testdata, which plays the scenario that SCENARIO names on the server at TICKWIRE_URL.
// It prints what it sees on lines that start with "> ", and ends by itself. The scenarios are play_test.go,
// fields_test.go and bench_test.go, each of which says what the program must do.
package enginetest
