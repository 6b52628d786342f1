name: Conclave review
description: Has several models review a pull request, runs their findings in a sandbox, and keeps one comment up to date.

inputs:
  seats:
    description: The seats, joined by commas. By default, up to five usable ones.
  min-seats:
    description: How many seats must answer. By default, more than half.
  fail-on:
    description: Fail for a finding of this severity or a graver one. Empty fails only an incomplete review.
    default: high
  exclude:
    description: Patterns of files to leave unread, one a line.
  setup:
    description: A command that builds or installs before a finding's test runs.
  max-cost:
    description: Start no model call once this many dollars are spent.
  upload-sarif:
    description: Whether to send the findings to code scanning.
    default: "true"
  github-token:
    description: The workflow's token, or an app's.
    default: ${{ github.token }}

outputs:
  result:
    description: The path of the review's JSON.
    value: ${{ runner.temp }}/conclave/result.json
  sarif:
    description: The path of the findings as SARIF.
    value: ${{ runner.temp }}/conclave/review.sarif

# The ledger, the base's config and all output lie outside the checkout, where a pull request cannot put a file.
runs:
  using: composite
  steps:
    - name: Set up the sandbox
      if: runner.os == 'Linux'
      shell: bash
      run: |
        works() { bwrap --unshare-all --ro-bind / / true 2>/dev/null; }
        command -v bwrap >/dev/null || { sudo apt-get update -qq && sudo apt-get install -y -qq bubblewrap; } || true
        # Ubuntu 24.04 forbids the namespaces that it needs.
        works || sudo sysctl -q -w kernel.apparmor_restrict_unprivileged_userns=0 || true
        works || echo "::warning::There is no sandbox on this runner, so findings stay untested."

    - name: Restore the ledger
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/conclave/ledger.json
        key: conclave-review-${{ github.event.pull_request.number }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: conclave-review-${{ github.event.pull_request.number }}-

    - name: Fetch the base, and take in dismissals
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.github-token }}
        NUMBER: ${{ github.event.pull_request.number }}
        BASE: ${{ github.event.pull_request.base.ref }}
      run: |
        fail() { echo "::error::$1" && exit 2; }
        [ -n "$NUMBER" ] || fail "This action reviews pull requests. Run it on the pull_request event."
        work="$RUNNER_TEMP/conclave"
        rm -rf "$work/base" "$work/comment.md" "$work/comment-id" "$work/review.sarif" "$work/exit-code"
        mkdir -p "$work/base"

        # Each of our comments begins with this mark, which anyone else could copy.
        gh api --paginate "repos/$GITHUB_REPOSITORY/issues/$NUMBER/comments" --jq '.[]' >"$work/comments.jsonl"
        jq -rs 'map(select((.user.login | endswith("[bot]")) and (.body | startswith("<!-- conclave-review -->"))))
          | last // empty | "\(.id) \(.updated_at)"' "$work/comments.jsonl" >"$work/comment-id"
        [ -z "$(find .conclave -type l 2>/dev/null)" ] || fail "A link under .conclave could stand in for Conclave's own files. Remove it."

        base="refs/remotes/origin/$BASE"
        fetch=(git -c credential.helper= -c 'credential.helper=!gh auth git-credential' fetch --quiet --no-tags)
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          "${fetch[@]}" --unshallow origin "+refs/heads/$BASE:$base"
        elif ! git rev-parse -q --verify "$base" >/dev/null; then
          "${fetch[@]}" origin "+refs/heads/$BASE:$base"
        fi
        if git cat-file -e "$base:.conclave" 2>/dev/null; then
          GIT_INDEX_FILE="$work/base/index" git --work-tree "$work/base" checkout --quiet "$base" -- .conclave
        fi

        # Only an answer to our latest comment counts: were the cache lost, an older one would name another finding.
        read -r _ since <"$work/comment-id" || exit 0
        jq -r --arg since "$since" 'select(.created_at > $since and (.author_association | IN("OWNER", "MEMBER", "COLLABORATOR")))
          | .user.login as $who | .body | splits("\r?\n") | capture("^/conclave dismiss +(?<id>[Ff][0-9]+) +(?<why>\\S.*)")
          | "\(.id) \(.why) (\($who))"' "$work/comments.jsonl" |
          while read -r id reason; do
            node "$GITHUB_ACTION_PATH/scripts/conclave.mjs" review --ledger "$work/ledger.json" --dismiss "$id" --reason="$reason" </dev/null || true
          done

    - name: Review
      shell: bash
      env:
        BASE: ${{ github.event.pull_request.base.ref }}
        TITLE: ${{ github.event.pull_request.title }}
        BODY: ${{ github.event.pull_request.body }}
        SEATS: ${{ inputs.seats }}
        MIN_SEATS: ${{ inputs.min-seats }}
        FAIL_ON: ${{ inputs.fail-on }}
        EXCLUDE: ${{ inputs.exclude }}
        SETUP: ${{ inputs.setup }}
        MAX_COST: ${{ inputs.max-cost }}
      run: |
        work="$RUNNER_TEMP/conclave"
        printf '%s\n\n%s\n' "$TITLE" "${BODY:0:4000}" >"$work/intent.txt"
        flags=(--file "$work/intent.txt" --ledger "$work/ledger.json" --markdown "$work/comment.md" --sarif "$work/review.sarif")
        give() { [ -z "$2" ] || flags+=("--$1=$2"); }
        give seats "$SEATS"
        give min-seats "$MIN_SEATS"
        give fail-on "$FAIL_ON"
        give setup "$SETUP"
        give max-cost "$MAX_COST"
        while read -r pattern; do give exclude "$pattern"; done <<<"$EXCLUDE"
        code=0
        CONCLAVE_CONFIG_ROOT="$work/base" node "$GITHUB_ACTION_PATH/scripts/conclave.mjs" review "refs/remotes/origin/$BASE" \
          "${flags[@]}" --json >"$work/result.json" || code=$?
        echo "$code" >"$work/exit-code"

    - name: Save the ledger
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/conclave/ledger.json
        key: conclave-review-${{ github.event.pull_request.number }}-${{ github.run_id }}-${{ github.run_attempt }}

    - name: Upload the findings
      if: inputs.upload-sarif == 'true'
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ runner.temp }}/conclave/review.sarif
        category: conclave

    - name: Update the comment, and give the verdict
      if: ${{ !cancelled() && github.event.pull_request.number }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.github-token }}
        NUMBER: ${{ github.event.pull_request.number }}
      run: |
        work="$RUNNER_TEMP/conclave"
        # The last push's verdict must not stay up as if it were this one's.
        [ -s "$work/comment.md" ] || printf '%s\n' "### Conclave review: no result" "" "The job's log has the cause." >"$work/comment.md"
        cat "$work/comment.md" >>"$GITHUB_STEP_SUMMARY"
        { echo '<!-- conclave-review -->' && cat "$work/comment.md"; } >"$work/body.md"
        if read -r id _ <"$work/comment-id"; then
          target=(--method PATCH "repos/$GITHUB_REPOSITORY/issues/comments/$id")
        else
          target=(--method POST "repos/$GITHUB_REPOSITORY/issues/$NUMBER/comments")
        fi
        gh api "${target[@]}" -F "body=@$work/body.md" >/dev/null ||
          echo "::warning::The comment could not be written. Give the job 'pull-requests: write'."
        exit "$(cat "$work/exit-code" 2>/dev/null || echo 2)"
