"""One state of the files: the working tree, the staged tree, a commit, or one of those under a proposed edit."""
