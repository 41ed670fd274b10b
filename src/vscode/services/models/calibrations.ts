import type { Memento } from 'vscode';
import * as z from 'zod/mini';
import type { Model } from '../../../engine/budget/model';
import type { Calibration } from '../../../engine/chat/calibration';

type Lesson = z.infer<typeof lessonSchema>;

// Lazy, so that activation does not pay for building it.
const lessonSchema = z.lazy(() =>
  z.object({
    calibration: z.partial(z.object({ ratio: z.number(), window: z.number(), noTools: z.boolean() })),
    /** The model's limits at the time. */
    limits: z.string(),
    /** When the window or the lack of tools was learned. */
    learnedAt: z.number(),
  }),
);

const KEY = 'calibrations.v1';
const DAY_MS = 24 * 60 * 60 * 1_000;

/** What servers have taught us, by model. */
export class Calibrations {
  private readonly lessons: Map<string, unknown>;

  constructor(
    private readonly storage: Pick<Memento, 'get' | 'update'>,
    private readonly onError: (error: unknown) => void,
  ) {
    this.lessons = new Map(Object.entries(storage.get<object>(KEY) ?? {}));
  }

  /** A ratio lasts, as usage keeps correcting it. Nothing would correct the rest after a server's restart. */
  of(model: Model): Calibration {
    const lesson = this.lessonFor(model);
    if (!lesson) return {};
    const holds = lesson.limits === limitsOf(model) && Date.now() - lesson.learnedAt < DAY_MS;
    return holds ? lesson.calibration : { ratio: lesson.calibration.ratio };
  }

  set(model: Model, calibration: Calibration): void {
    const { window, noTools } = this.of(model);
    const isOldNews = window === calibration.window && noTools === calibration.noTools;
    const learnedAt = (isOldNews ? this.lessonFor(model)?.learnedAt : undefined) ?? Date.now();
    this.lessons.set(model.id, { calibration, limits: limitsOf(model), learnedAt } satisfies Lesson);
    this.save();
  }

  forget(modelId: string): void {
    if (this.lessons.delete(modelId)) this.save();
  }

  /** A damaged entry counts as none, and is learned again. */
  private lessonFor({ id }: Model): Lesson | undefined {
    const stored = this.lessons.get(id);
    return z.validate(lessonSchema, stored) ? stored : undefined;
  }

  private save(): void {
    this.storage.update(KEY, Object.fromEntries(this.lessons)).then(undefined, this.onError);
  }
}

function limitsOf({ window, inputLimit }: Model): string {
  return `${window} ${inputLimit}`;
}
