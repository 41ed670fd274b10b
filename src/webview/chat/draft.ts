export interface Draft {
  readonly text: string;
  /** What was sent and has yet to join the conversation. */
  readonly sent?: string;
  /** Typed since the host last heard of it. */
  readonly unsaved: boolean;
}

/** The input box's text once the host has asked for `replacement`. Typing that the host has not seen is kept. */
export function draftAfter({ text, sent, unsaved }: Draft, replacement: string): string {
  if (text === '' || text === sent) return replacement;
  if (sent !== undefined && replacement === '') {
    return text.startsWith(sent) ? text.slice(sent.length).trimStart() : text;
  }
  if (!unsaved) return replacement;
  return text.startsWith(replacement) ? text : `${replacement}\n${text}`;
}
