import type { Toolbox } from '../../engine/chat/environment';
import type { Selection } from '../../engine/selection/selection';
import type { Packer } from '../../node/request';

export const toolboxFor: (packer: Packer, selection: () => Selection) => Toolbox | undefined = () =>
  undefined;
