import type { Feature } from '../../feature';
import type { Services } from '../../services/services';

export function walkthroughFeature({ walkthrough }: Services): Feature {
  return { commands: { 'contextFit.getStarted': () => walkthrough.open() } };
}
