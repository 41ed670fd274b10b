/** Tokens do not add across joins, so each attempt is recounted, and made again with less room if over. */
export async function shrinkToFit<T extends { readonly tokens: number }>(
  firstRoom: number,
  limit: number,
  attempt: (room: number) => T | Promise<T>,
): Promise<T | undefined> {
  let room = Math.max(0, firstRoom);
  for (let leastStep = 1; ; leastStep *= 2) {
    const result = await attempt(room);
    if (result.tokens <= limit) return result;
    if (room === 0) return undefined;
    room = Math.max(0, room - Math.max(leastStep, result.tokens - limit));
  }
}
