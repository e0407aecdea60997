// What each call into the game's module has to tell. Go's internal/clients/bridge defines the format.

/** The sorts of notice. */
export const Notice = {
  Transmit: 0,
  HangUp: 1,
  Redial: 2,
  Seated: 3,
  Token: 4,
  Config: 5,
  Ready: 6,
  Event: 7,
  Message: 8,
  End: 9,
  Connection: 10,
  Closed: 11,
  Sheet: 12,
  Answer: 13,
  Discard: 14,
  Removed: 15,
  Transfer: 16,
} as const;

/** What an Event notice says of its event. */
export const Status = { Happened: 0, Predicted: 1, Confirmed: 2, Cancelled: 3 } as const;

/** A header is four 32-bit words: the kind, two numbers, and the size of the body. */
const headerSize = 16;
/** A body is padded to the size of a float64. */
const align = 8;

const decoder = new TextDecoder();

/** Steps through notices in the module's memory. They are good until the next call. */
export class Notices {
  kind = 0;
  /** The two numbers, whose meaning depends on the kind. */
  a = 0;
  b = 0;
  #view = new DataView(new ArrayBuffer(0));
  #body = 0;
  #size = 0;
  #at = 0;
  #end = 0;

  /** Starts on the notices in a stretch of memory. */
  reset(memory: ArrayBuffer, at: number, size: number): this {
    if (this.#view.buffer !== memory) this.#view = new DataView(memory); // it has grown
    this.#at = at;
    this.#end = at + size;
    return this;
  }

  /** Reports whether the next notice is of a kind. */
  startWith(kind: number): boolean {
    return this.#at < this.#end && this.#view.getUint32(this.#at, true) === kind;
  }

  /** Moves to the next notice, and reports whether there is one. */
  next(): boolean {
    const view = this.#view;
    const at = this.#at;
    if (at >= this.#end) return false;
    this.kind = view.getUint32(at, true);
    this.a = view.getUint32(at + 4, true);
    this.b = view.getUint32(at + 8, true);
    this.#size = view.getUint32(at + 12, true);
    this.#body = at + headerSize;
    this.#at = this.#body + Math.ceil(this.#size / align) * align;
    return true;
  }

  /** Returns the body in place. */
  bytes(): Uint8Array {
    return new Uint8Array(this.#view.buffer, this.#body, this.#size);
  }

  /** Returns the body in place, as numbers. */
  numbers(): Float64Array {
    return new Float64Array(this.#view.buffer, this.#body, this.#size / align);
  }

  text(): string {
    return decoder.decode(this.bytes());
  }
}
