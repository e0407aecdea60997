// Package mesh plays a match between peers, with only inputs on the wire. It has no sockets,
// goroutines or clocks. docs/reference/peers.md gives the rules and the messages.
//
// # Driving it
//
// Each member makes a [Mesh] with an [ID] of its own. One of them, the founder, also gives the
// [Terms]. Whoever introduces the members then calls [Mesh.Attach] with one transport.Conn for each
// pair of players, and for each spectator with each player. A connection may be lossy or a stream,
// and may be attached or replaced at any time. From then on it is driven as a session is: set the
// input, call [Mesh.Update] with the time, and read the world.
//
// The match starts when the founder has been greeted by enough players. Anyone who comes later is
// sent the state, follows as a spectator does, and is then voted a seat. The founder has no other
// privilege, and may leave like anyone else.
//
// # How it works
//
// Each seat has an input queue: one input for each tick, with that tick's commands. The member that
// writes a queue repeats it in every packet until it is acknowledged. A tick is confirmed when every
// queue has reached it. A peer runs up to Terms.Window ticks further on guesses, and rolls back when
// one was wrong. Lockstep is a window of zero.
//
// The membership says who writes which queue, from which tick to which. It changes only by the vote
// of every surviving player, on a tick that none of them has confirmed. Spectators are not in the
// membership, so they never hold a match up. leaving.go deals with what a player confirms just before
// it goes, seating.go with the seat of one who may come back, and pause.go with pauses.
//
// # Its parts
//
// A Mesh reads the connections, and runs these parts in turn. Each uses only those above it.
//
//	local         this member: its options, the terms, the time
//	members       the others, and the connections to them
//	membership    the input queues, and who writes them
//	timeline      the simulation's recent ticks
//	clock         which tick is due, and the input delay
//	picture       the world to draw
//	localInputs   the inputs and commands that this member writes
//	simulator     steps, rolls back and confirms
//	packets       the unreliable message, which carries inputs
//	messenger     the game's own messages
//	monitor       drops players who go silent
//	voting        changes the membership
//	transfer      starts the match, and sends and fetches state
//	desyncFinder  compares hashes, and repairs
package mesh
