extends RefCounted
## What a server answered to a request.

const TwReason := preload("reason.gd")

## Why the request failed, or null. If it is set, the other properties are empty.
var error: TwReason
