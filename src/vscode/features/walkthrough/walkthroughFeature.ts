import type { Commands } from '../../commands';
import { openTour } from '../../services/walkthrough';

export function getStartedCommands(extensionId: string): Commands {
  return { 'contextFit.getStarted': () => openTour(`${extensionId}#start`) };
}
