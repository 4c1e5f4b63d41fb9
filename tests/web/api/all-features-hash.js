// Written by `npm run pin`.
export const pinnedHash = "010b834e1ef44b79-5ae9c4ae";
