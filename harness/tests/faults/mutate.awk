# Usage: awk -f mutate.awk FILE...              lists every mutant of the C files
#        awk -v name=NAME -f mutate.awk FILE    prints the file with that mutant in it
# A listed mutant is a line of tab-separated fields: its name, which is FILE:LINE:COLUMN:OPERATOR,
# "aside" or "-", and the change in words. The source must be laid out by clang-format, which
# puts spaces around binary operators and a function's braces in the first column.

BEGIN {
    swaps("comparison", "< <=  <= <  > >=  >= >  == !=  != ==")
    swaps("logic", "&& ||  || &&")
    swaps("arithmetic", "+ -  - +  += -=  -= +=  * /  / *  % /  & |  | &  << >>  >> <<")
    swaps("constant", "true false  false true")
    split("acquire release acq_rel seq_cst", orders)
    for (i in orders)
        swaps("ordering", "memory_order_" orders[i] " memory_order_relaxed")
    unlock_of["pthread_mutex_lock"] = "pthread_mutex_unlock"
    unlock_of["prof_isolate_take_control"] = "prof_isolate_yield_control"
    WORD = "[A-Za-z_][A-Za-z_0-9]*"
    ASIDE = "(^|_)(replay|recorded|valid)(_|\\.c$|$)"
}

FNR == 1 {
    finish_file()
    file = FILENAME
    sub(/.*\//, "", file)
}

{
    text = text $0 "\n"
}

END {
    finish_file()
    if (name && !applied) {
        print "mutants: no mutant is named '" name "'" >"/dev/stderr"
        exit 2
    }
}

function swaps(operator, pairs,    words, count, i) {
    count = split(pairs, words)
    for (i = 1; i < count; i += 2) {
        operator_of[words[i]] = operator
        swap_of[words[i]] = words[i + 1]
    }
}

# `code` is `text` with all that is never changed blanked out, so the two share their offsets.
function finish_file(    rest, skipped) {
    code = ""
    rest = text
    while (match(rest, /\/\*([^*]|\*+[^*\/])*\*+\/|\/\/[^\n]*|"([^"\\]|\\.)*"|'([^'\\]|\\.)*'|#(include|if|error)[^\n]*/)) {
        skipped = substr(rest, RSTART, RLENGTH)
        gsub(/[^\n]/, " ", skipped)
        code = code substr(rest, 1, RSTART - 1) skipped
        rest = substr(rest, RSTART + RLENGTH)
    }
    code = code rest
    split("", aside)
    if (file ~ ASIDE)
        set_aside(1, length(code))
    visit_functions()
    visit_tokens()
    text = ""
}

# ---- Offsets ----

# The offset of the first `wanted` character from `at` on that no bracket after `at` encloses.
function find(wanted, at,    depth, char) {
    for (; (char = substr(code, at, 1)) != "" && (char != wanted || depth); at++)
        depth += (char ~ /[({[]/) - (char ~ /[])}]/)
    return at
}

function set_aside(from, to) {
    while (from <= to)
        aside[from++] = 1
}

function place(at,    before, lines) {
    before = substr(text, 1, at - 1)
    lines = gsub(/[^\n]*\n/, "", before)
    return file ":" (lines + 1) ":" (length(before) + 1)
}

function on_one_line(source) {
    gsub(/[ \n]+/, " ", source)
    sub(/^ /, "", source)
    return source
}

# ---- Changes, which keep every line where it is ----

function offer(at, operator, words, changed,    own_name) {
    own_name = place(at) ":" operator
    if (!name)
        print own_name "\t" (at in aside ? "aside" : "-") "\t" words
    else if (name == own_name && !applied++)
        printf "%s", changed
}

function swap(at, old, new, operator,    line) {
    line = substr(text, 1, at - 1)
    sub(/.*\n/, "", line)
    line = line "[" old " => " new "]" substr(text, at + length(old))
    offer(at, operator, on_one_line(substr(line, 1, index(line, "\n") - 1)),
          substr(text, 1, at - 1) new substr(text, at + length(old)))
}

# Leaves the semicolon, which may be all that an `if` has.
function without(source, at, statement,    blank) {
    blank = statement
    gsub(/[^\n]/, " ", blank)
    return substr(source, 1, at - 1) blank substr(source, at + length(statement))
}

# ---- Sites ----

function visit_tokens(    at, token, spaced) {
    for (at = 1; match(substr(code, at), /[A-Za-z_0-9]+|[-+*\/%&|<>=!]+/); at += length(token)) {
        at += RSTART - 1
        token = substr(code, at, RLENGTH)
        spaced = substr(code, at - 1, length(token) + 2) ~ /^ .*[ \n]$/
        if (token in swap_of && (spaced || token ~ /^[a-z]/))
            swap(at, token, swap_of[token], operator_of[token])
        else if (token ~ /^![*]*$/)
            swap(at, "!", "", "logic")
        else if (token ~ /^[0-9]/)
            swap(at, token, "(" token " + 1)", "constant")
    }
}

function visit_functions(    at, head, end) {
    for (at = 1; match(substr(code, at), /\)\n\{\n/); at = end) {
        head = substr(code, at, RSTART)
        at += RSTART + 2
        end = find("}", at)
        sub(/\([^()]*\)$/, "", head)
        if (match(head, WORD "$") && substr(head, RSTART) ~ ASIDE)
            set_aside(at, end)
        visit_body(at, end)
    }
}

function visit_body(at, end,    rest, statement, count, starts, statements, i) {
    while (at < end) {
        rest = substr(code, at, end - at)
        if (match(rest, /^([ \n{};]+|(else|do)[ \n]|(case [^:]*|[a-z_]+):)/)) {
            at += RLENGTH
        } else if (match(rest, /^(if|for|while|switch) \(/)) {
            i = find(")", at + RLENGTH) + 1
            if (substr(code, i) ~ /^[ \n]*return PROF_INVALID;/)
                set_aside(at, find(";", i))
            at = i
        } else {
            statement = substr(text, at, find(";", at) - at)
            if (may_drop(statement, at)) {
                starts[++count] = at
                statements[count] = statement
            }
            at += length(statement)
        }
    }
    for (i = 1; i <= count; i++) {
        offer(starts[i], "statement", "drop " on_one_line(statements[i]),
              without(text, starts[i], statements[i]))
        drop_lock(i, count, starts, statements)
    }
}

# Neither a declaration nor the `return` that ends a function
function may_drop(statement, at) {
    if (statement ~ /^return/)
        return substr(code, at - 5, 1) != "\n"
    return statement !~ "^" WORD " [*]*[A-Za-z_]" && statement !~ "^\\(void\\)" WORD "$"
}

# If the statement takes a lock that its function also gives up, drops all that do either.
function drop_lock(own, count, starts, statements,    lock, call, unlock, changed, paired, i) {
    call = lock = statements[own]
    sub(/\(.*/, "", call)
    if (!(call in unlock_of))
        return
    unlock = unlock_of[call] substr(lock, length(call) + 1)
    changed = text
    for (i = 1; i <= count; i++) {
        paired += statements[i] == unlock
        if (statements[i] == lock || statements[i] == unlock)
            changed = without(changed, starts[i], statements[i])
    }
    if (paired)
        offer(starts[own], "lock", "drop " lock " and " unlock, changed)
}
