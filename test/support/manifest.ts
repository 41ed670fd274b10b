import manifest from '../../package.json';

/** The manifest's settings by key, from all its groups. */
export const declaredSettings = Object.fromEntries(
  manifest.contributes.configuration.flatMap(({ properties }) => Object.entries(properties)),
);
