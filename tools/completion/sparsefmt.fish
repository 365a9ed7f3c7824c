# Completion for sparsefmt, which knows its own options.

# Prints the choices, and succeeds if a file would do too.
function __sparsefmt_complete
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l word (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex '^~/' "$HOME/" -- $words[1])
    $program --complete $words[2..] "$word" 2>/dev/null
end

complete --command sparsefmt --no-files --arguments '(__sparsefmt_complete)'
complete --command sparsefmt --force-files --condition '__sparsefmt_complete >/dev/null'
