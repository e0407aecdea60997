/** Why a connection ended or a join was refused. The numbers are part of the protocol. */
export const Code = {
  Lost: 0,
  Left: 1,
  Timeout: 2,
  Malformed: 3,
  TooLarge: 4,
  TooFast: 5,
  TooSlow: 6,
  Mismatch: 7,
  Unauthorized: 8,
  RoomFull: 9,
  ServerFull: 10,
  SeatLost: 11,
  Replaced: 12,
  Kicked: 13,
  Ended: 14,
  Crashed: 15,
  Shutdown: 16,
  NotFound: 17,
  Locked: 18,
  Transferred: 19,
} as const;

/** One of the values of {@link Code}, or a later one from a newer server. */
export type Code = number;

/** The largest message that a server takes. */
export const maxMessage = 16 << 10;

/** The largest code that the protocol can carry. */
export const maxCode = 255;

/**
 * Why something failed: a code, with words for the game's author. Its message reads like "room full: try
 * another". An error of the browser's that lies behind it is its `cause`.
 */
export class Reason extends Error {
  override readonly name = "Reason";
  readonly code: Code;
  readonly text: string;

  constructor(code: Code, text = "", options?: ErrorOptions) {
    const key = Object.keys(Code)[code] ?? `code ${code}`;
    const name = key.replace(/\B[A-Z]/g, " $&").toLowerCase();
    super(text.startsWith(name) ? text : text ? `${name}: ${text}` : name, options);
    this.code = code;
    this.text = text;
  }
}

/** An open connection to the server. Set its callbacks as soon as you have it. */
export interface Connection {
  /** True if messages can be lost, repeated or reordered; false on a stream. */
  readonly lossy: boolean;
  /** The size of the largest message that `send` takes, in bytes. */
  readonly maxSize: number;
  /**
   * Sends a copy of a message without blocking, or nothing once closed. Throws a {@link Reason} if
   * it is over `maxSize`, and the connection carries on.
   */
  send(message: Uint8Array): void;
  /** Ends the connection and tells the server why. It may be called again. */
  close(code: Code): void;
  /** Called with each message, which is the callback's to keep. */
  onmessage?: (message: Uint8Array) => void;
  /** Called once, whichever side ends the connection. No message follows. */
  onclose?: (reason: Reason) => void;
}

/** Throws if a message is over a limit. */
export function checkSize(message: Uint8Array, limit: number): void {
  if (message.length > limit) {
    const text = `a message of ${message.length} bytes is over the limit of ${limit}`;
    throw new Reason(Code.TooLarge, text);
  }
}
