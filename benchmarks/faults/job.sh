# Every job's command, given the files to read. It keeps a ledger and takes a lock of its own, so
# that what is known of it does not come from the scheduler.

task="$SCHED_JOB${SCHED_PARTITION:+@$SCHED_PARTITION}"
note() { echo "$1 $task $SCHED_RUN_ID ${*:2}" >> "$TRIAL/ledger"; }

ulimit -S -f unlimited # the ledger is not on the disk that fills up
note began
exec 9>> "$TRIAL/locks/$task"
flock -n -E 75 9 || { (($? == 75)) && note overlapped; } # or else flock itself was killed

seen="$task"
for input; do
  text=
  IFS= read -rd '' text < "$input" || true
  [[ $text == *$'\nend\n' ]] || note tore "$input"
  seen+="$text"
done
digest=$(md5sum <<< "$seen")
digest=${digest%% *}
outputs=("$SCHED_OUTPUT" ${SCHED_OUTPUT_2:+"$SCHED_OUTPUT_2/part"})

[[ ! -e $TRIAL/full ]] || ulimit -S -f 0
for output in "${outputs[@]}"; do echo "$digest" > "$output"; done
[[ -z $PAUSE_S ]] || sleep "$PAUSE_S"
if [[ -n $IS_FLAKY && $SCHED_ATTEMPT == 1 ]]; then
  note failed "$digest"
  exit 1
fi
for output in "${outputs[@]}"; do echo end >> "$output"; done
note succeeded "$digest"
