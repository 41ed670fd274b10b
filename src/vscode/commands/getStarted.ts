import { openTour } from '../tour';
import type { Commands } from './register';

export function getStartedCommands(extensionId: string): Commands {
  return { 'contextFit.getStarted': () => openTour(`${extensionId}#start`) };
}
