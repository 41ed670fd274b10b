import type { Memento } from 'vscode';
import type { Model } from '../../../engine/budget/model';
import type { Calibration } from '../../../engine/chat/calibration';

interface Lesson {
  readonly calibration: Calibration;
  /** The model's limits at the time. */
  readonly limits: string;
  /** When the window or the lack of tools was learned. */
  readonly learnedAt: number;
}

const KEY = 'calibrations.v1';
const DAY_MS = 24 * 60 * 60 * 1_000;

/** What servers have taught us, by model. */
export class Calibrations {
  private readonly lessons: Map<string, Lesson>;

  constructor(
    private readonly storage: Pick<Memento, 'get' | 'update'>,
    private readonly onError: (error: unknown) => void,
  ) {
    this.lessons = new Map(Object.entries(storage.get<Record<string, Lesson>>(KEY) ?? {}));
  }

  /** A ratio lasts, as usage keeps correcting it. Nothing would correct the rest after a server's restart. */
  of(model: Model): Calibration {
    const lesson = this.lessons.get(model.id);
    if (!lesson) return {};
    const holds = lesson.limits === limitsOf(model) && Date.now() - lesson.learnedAt < DAY_MS;
    return holds ? lesson.calibration : { ratio: lesson.calibration.ratio };
  }

  set(model: Model, calibration: Calibration): void {
    const { window, noTools } = this.of(model);
    const isOldNews = window === calibration.window && noTools === calibration.noTools;
    const learnedAt = (isOldNews ? this.lessons.get(model.id)?.learnedAt : undefined) ?? Date.now();
    this.lessons.set(model.id, { calibration, limits: limitsOf(model), learnedAt });
    this.save();
  }

  forget(modelId: string): void {
    if (this.lessons.delete(modelId)) this.save();
  }

  private save(): void {
    this.storage.update(KEY, Object.fromEntries(this.lessons)).then(undefined, this.onError);
  }
}

function limitsOf({ window, inputLimit }: Model): string {
  return `${window} ${inputLimit}`;
}
