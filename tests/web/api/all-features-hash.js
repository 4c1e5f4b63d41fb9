// Written by `npm run pin`.
export const pinnedHash = "be342278e730a3a2-10bc420d";
