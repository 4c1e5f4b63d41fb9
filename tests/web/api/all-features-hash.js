// Written by `npm run pin`.
export const pinnedHash = "cbd7a43e5f53a323-f88d805b";
