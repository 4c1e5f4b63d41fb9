// Written by `npm run pin`.
export const pinnedHash = "1ff75e878c2854cc-2e39bcf2";
