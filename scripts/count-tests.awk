# Sums Automake's .trs files into "N passed, N failed, N skipped", and fails if a test did.
# A program that uses Check counts once for each of its cases, any other program once in all.

/^:test-result:/ {
    log_file = FILENAME
    sub(/\.trs$/, ".log", log_file)
    cases = bad = skips = 0
    while ((getline line < log_file) > 0) {
        if (line ~ /^[0-9]+%: Checks: /) {
            split(line, number, /[^0-9]+/)
            cases += number[2]
            bad += number[3] + number[4]
        } else if (line ~ /^SKIP:/) {
            skips++
        }
    }
    close(log_file)

    # The exit status has the last word: a program may crash or leak after Check's summary.
    if ($2 == "SKIP")
        skipped += skips ? 0 : 1
    else if ($2 == "PASS")
        passed += cases ? 0 : 1
    else
        failed += bad ? 0 : 1
    passed += cases - bad
    failed += bad
    skipped += skips
}

END {
    printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
    exit failed > 0
}
