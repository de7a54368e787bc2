# shellcheck shell=bash
# Runs the formatter's check and the linters, each to its end, so that one call shows every finding.

find_sources() {
    find app core gpu io operations ui scripts tests -type f -regextype posix-extended -regex ".*\.($1)" -print0
}

check_format() {
    find_sources 'cpp|h|cu|cuh' | xargs -0 clang-format --dry-run --Werror
}

check_scripts() {
    grep -rlZE '^#(!.*\<(ba)?sh| shellcheck shell=)' run .ci resources scripts tests |
        xargs -0 shellcheck --external-sources
}

check_python() {
    local status=0
    find_sources py | xargs -0 ruff format --quiet --diff || status=1
    find_sources py | xargs -0 ruff check --quiet || status=1
    # The libraries that the benchmarks compare with are not among the linters.
    find_sources py | xargs -0 mypy --strict --ignore-missing-imports --no-error-summary --cache-dir build/mypy ||
        status=1
    return "$status"
}

check_code() {
    scripts/tidy-commands "${environment:?}" || return
    find_sources 'cpp|cu' | xargs -0 -n 1 -P "$(job_count)" scripts/tidy-file "$environment"
}

# Sources include what moc writes.
run_moc() {
    local targets
    run_ninja build.ninja
    mapfile -t targets < <(ninja -C build -t targets all | sed -n 's/^\([^/:]*_autogen\): .*/\1/p')
    run_ninja build.ninja "${targets[@]}"
}

lint() (
    prepare_build
    provide_environment environment-lint.yml "${tools:?}/lint"
    run_moc
    PATH=$tools/lint/bin:$PATH
    status=0
    say "checking the format"
    check_format || status=1
    say "checking the includes"
    scripts/check-includes || status=1
    say "checking the scripts"
    check_scripts || status=1
    check_python || status=1
    say "running clang-tidy"
    check_code || status=1
    ((status == 0)) || fail "lint failed"
    say "lint passed"
)
