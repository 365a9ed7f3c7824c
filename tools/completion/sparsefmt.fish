# Completion for sparsefmt, which knows its own options.

function __sparsefmt_complete
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l word (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex '^~/' "$HOME/" -- $words[1])
    $program --complete $words[2..] "$word" 2>/dev/null
    and __fish_complete_path "$word"
end

complete --command sparsefmt --no-files --arguments '(__sparsefmt_complete)'
