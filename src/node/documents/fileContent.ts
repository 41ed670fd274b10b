import type { ReadNotes } from '../../engine/model/report';
import { isPack } from '../../engine/render/layout';
import type { Rule } from '../../engine/selection/selection';
import { isGenerated, isMinified } from '../../engine/text/generated';
import type { Source } from '../../engine/text/item';
import { notebookText } from '../../engine/text/notebook';
import type { Decoded } from './decode';
import { findSecrets, redact, type Secret } from './secrets/findSecrets';

/** A text that may leave: the only way to a `Source`, so nothing is counted or cut before it is scanned. */
export interface Redacted {
  readonly source: Source;
  readonly notes: ReadNotes;
}

/** A file's decoded text, with what was learned from it. */
export class Content {
  /** What it is, if its text shows that nobody wrote it. */
  readonly machineMade: 'earlier-pack' | 'generated' | 'minified' | undefined;
  private secrets?: Promise<Secret[]>;
  private last?: { readonly allowed: string; readonly redacted: Redacted };

  private constructor(
    private readonly name: string,
    private readonly text: string,
    private readonly notes: ReadNotes,
  ) {
    if (isPack(text)) this.machineMade = 'earlier-pack';
    else if (isMinified(name, text)) this.machineMade = 'minified';
    else if (isGenerated(name, text)) this.machineMade = 'generated';
  }

  /** Gives `known` back if nothing differs, and with it all that was worked out from it. */
  static of(name: string, decoded: Pick<Decoded, 'text' | 'notes'>, known?: Content): Content {
    const cells = /\.ipynb$/i.test(name) ? notebookText(decoded.text) : undefined;
    const raw = cells ?? decoded.text;
    const text = raw.includes('\r') ? raw.replace(/\r\n?/g, '\n') : raw;
    const notes: ReadNotes = cells === undefined ? decoded.notes : { ...decoded.notes, notebook: true };
    if (known?.name === name && known.text === text && JSON.stringify(known.notes) === JSON.stringify(notes))
      return known;
    return new Content(name, text, notes);
  }

  async redacted(allow: Rule['allowedSecrets'] = []): Promise<Redacted> {
    const allowed = String(allow);
    if (this.last?.allowed === allowed) return this.last.redacted;

    const secrets = await (this.secrets ??= findSecrets(this.text, this.name));
    const isAllowed = ({ id, line }: Secret): boolean =>
      allow === 'all' || allow.includes(id) || allow.includes(line);
    const hidden = secrets.filter((secret) => !isAllowed(secret));
    const findings = secrets.map((secret) => {
      const { line, kind, id } = secret;
      return { line, kind, id, allowed: isAllowed(secret) };
    });
    const redacted = {
      source: { text: redact(this.text, hidden) },
      notes: findings.length > 0 ? { ...this.notes, secrets: findings } : this.notes,
    };
    this.last = { allowed, redacted };
    return redacted;
  }
}
