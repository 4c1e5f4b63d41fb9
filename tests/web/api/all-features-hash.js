// Written by `npm run pin`.
export const pinnedHash = "950f70c987b820f1-02c9ca2f";
