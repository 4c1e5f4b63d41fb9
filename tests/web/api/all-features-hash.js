// Written by `npm run pin`.
export const pinnedHash = "a7c9808d56a000f0-a7e8067d";
