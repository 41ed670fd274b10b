/** Instructions for the model: a text, or the URI of a file that holds one. */
export type Prompt = { readonly text: string } | { readonly uri: string };
