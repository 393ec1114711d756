-- The job's inputs are the views input, input_2 and so on. The last statement's result is
-- written to its output, as Parquet, JSON lines or CSV, whichever the name ends in.
-- :date and the partition's other keys are bound as text, and so is :x with --env PARAM_X=...
SELECT * FROM input;
