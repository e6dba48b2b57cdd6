-- The commands whose output is a text that the model asked for, so that it is shown in pages from its start.
-- stylua: ignore
return {
  id = "output-readers",
  reads = {
    "cat", "bat", "nl", "less", "more", "zcat", "tac", "sort", "uniq", "tr", "column", "od", "xxd", "hexdump",
    "strings", "iconv", "diff", "ls", "tree", "find", "fd", "man", "curl", "git diff", "git show", "git log",
    "git blame", "git grep", "git ls-files", "git ls-tree", "git cat-file", "git status", "gh diff", "gh api",
    "gh pr view", "gh issue view",
  },
  filters = { "head", "sed", "awk", "gawk", "cut", "grep", "egrep", "fgrep", "rg", "jq", "yq" },
}
