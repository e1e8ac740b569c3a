# Sums up the results of mutants.sh, which are lines of name, outcome, what caught it, and change.

BEGIN {
    FS = "\t"
    COLUMNS = "%-12s %7s %9s %10s %11s %15s\n"
}

{
    operator = $1
    sub(/.*:/, "", operator)
    operators[operator]
    count[operator, $2]++
    count["all", $2]++
    if ($2 == "caught") {
        catchers[$3]++
    } else if ($2 != "uncompiled") {
        tested[$2] += $3 != ""
        note = $2 == "equivalent" ? "" : $3 ? "  (" $3 " catches it)" : "  (no unit test catches it)"
        lists[$2] = lists[$2] "  " $1 note "\n      " $4 "\n"
    }
}

function list(outcome, heading) {
    if (outcome in lists)
        print heading ":\n" lists[outcome]
}

function row(operator) {
    return sprintf(COLUMNS, operator, count[operator, "caught"] + 0, count[operator, "survived"] + 0,
                   count[operator, "aside"] + 0, count[operator, "equivalent"] + 0,
                   count[operator, "uncompiled"] + 0)
}

function share(part, whole) {
    return sprintf("%d of %d (%.1f%%)", part, whole, whole ? 100 * part / whole : 0)
}

END {
    list("equivalent", "Equivalent, with the same object code")
    list("aside", "Set aside, in offline replay or an argument check")
    list("survived", "Survivors")

    printf COLUMNS, "operator", "caught", "survived", "set aside", "equivalent", "do not compile"
    fflush()
    for (operator in operators)
        printf "%s", row(operator) | "sort"
    close("sort")
    print row("all")
    fflush()
    for (catcher in catchers)
        printf "%5d caught by %s\n", catchers[catcher], catcher | "sort -k 4"
    close("sort -k 4")

    caught = count["all", "caught"]
    print "\n" title ": caught " share(caught, caught + count["all", "survived"]) "."
    printf "The core's unit tests catch %d of the %d survivors, and %d of the %d set aside.\n",
           tested["survived"], count["all", "survived"], tested["aside"], count["all", "aside"]
}
