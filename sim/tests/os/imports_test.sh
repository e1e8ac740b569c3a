#!/usr/bin/env bash
# Usage: imports_test.sh LIBRARY CALL...
# Whatever a library of the system's imports must be among the calls that are simulated or refused,
# or else be known to be harmless.
set -euo pipefail
export LC_ALL=C

path=$(cc -print-file-name="$1")
if [[ ! -f $path ]]; then
    echo "$1 is missing"
    exit 77
fi
shift

# None of these can signal, tell the time or start a thread, and none waits for a thread or a timer
# when it is used on memory or an ordinary file. Each is a regular expression for a whole name.
harmless=(
    # The toolchain, the loader, unwinding and the ways out
    '_ITM_.*' '_ZGTt.*' '_ZNSt8__detail15_List_node_base.*' '_Unwind_.*' '_U.*x86_64_.*' '_U_dyn_.*'
    '__(de)?register_frame' '__cxa_(atexit|finalize)' __gxx_personality_v0 __gmon_start__
    '__(popcountdi2|udivmodti4|udivti3)' __tls_get_addr __libc_single_threaded pthread_atfork
    dl_iterate_phdr dlerror __assert_fail __stack_chk_fail abort exit
    # Text, numbers and dates that the caller supplies
    '_*w?mem(chr|cmp|cpy|move|set)(_chk)?' 'st[rp]n?(chr|rchr|cmp|cpy|len|spn|str|error)'
    '_*strto[a-z]+(_l)?' '_*(str|wcs)(coll|xfrm|ftime)(_l)?' 'wcs(cmp|len|nrtombs)'
    'mb(rtowc|sn?rtowcs)' btowc wcrtomb wctob isspace '__(isw?ctype|wctype|towlower|towupper)_l'
    '__ctype_.*' '_*(new|dup|free|use|set)locale' '_*nl_langinfo(_l)?' 'iconv(_open|_close)?'
    'd?gettext' 'bind_?textdomain(_codeset)?' '_*v?sn?printf(_chk)?' '__isoc[0-9]+_[fs]scanf'
    'a?(sin|cos|tan)[h2]?' 'log(2|10)?' 'frexpl?' exp fmod ldexp modf pow sqrt 'fe[gs]etround'
    difftime gmtime_r localtime_r mktime 'sig(add|empty|fill)set' 'lzma_.*'
    # What stays the same while a program runs
    '_*environ' '(secure_)?getenv' 'gete?uid' getpagesize
    # Memory
    'mmap(64)?' mremap munmap mprotect msync mincore
    # Streams
    'std(in|out|err)' '_*fprintf(_chk)?' 'f?(get|put)(c|s|wc)' 'ungetw?c' fread fwrite fflush
    'f(d?open|seeko|tello)(64)?' fclose pclose fileno feof ferror clearerr setvbuf tmpfile64
    # Files and folders
    '[fl]?stat(64|vfs)?' 'fchmod(at)?' '(sym|read)?link' unlinkat remove rename truncate utimensat
    mkdir chdir mkstemp64 dirfd fdopendir lseek64 sendfile
    ioctl # with which libstdc++ asks only how much there is to read
)

imports=$(nm -D -u "$path" | sed 's/.* //; s/@.*//')
[[ $imports == *memcpy* ]]
unknown=$(grep -vxFf <(printf '%s\n' "$@") <<<"$imports" |
    grep -vxEf <(printf '%s\n' "${harmless[@]}") || true)
if [[ $unknown ]]; then
    printf '%s imports what is neither simulated, refused nor harmless:\n%s\n' "$path" "$unknown"
    exit 1
fi
