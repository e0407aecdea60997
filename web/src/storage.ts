// What a tab keeps across a reload, and a browser from one visit to the next.

/**
 * Uses sessionStorage, or localStorage for what must last, if it can: there is none outside a page,
 * and a sandbox may forbid it.
 */
export function stored<T>(use: (storage: Storage) => T, lasting?: boolean): T | undefined {
  try {
    return use(lasting ? localStorage : sessionStorage);
  } catch {
    return undefined;
  }
}
