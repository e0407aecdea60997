// The sentences that players read. The pages that show them are tested in examples/pages_test.go.

import assert from "node:assert/strict";
import { test } from "node:test";
import { explain } from "../src/notice.ts";
import { Code, maxCode, Reason } from "../src/transport/connection.ts";

test("every failure is a sentence, with nothing of its message", () => {
  const raw = "TypeError: Failed to fetch";
  const reasons = [...Object.values(Code), maxCode].map((code) => new Reason(code, raw));
  for (const error of [...reasons, new TypeError(raw), raw, undefined]) {
    assert.match(explain(error), /^[A-Z][^:]+\.$/);
    assert.doesNotMatch(explain(error), /fetch/);
  }
});

test("what a player can mend is told apart", () => {
  const codes = [Code.Lost, Code.RoomFull, Code.ServerFull, Code.Replaced, Code.NotFound, maxCode];
  assert.equal(new Set(codes.map((code) => explain(new Reason(code)))).size, codes.length);
});
