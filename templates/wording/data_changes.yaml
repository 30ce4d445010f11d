# The caution on data that differ too much from those of the last accepted report.
data_change:
  opening: These data differ sharply from those of the last accepted report, so the results may be wrong.
  restored: The rows are those of an earlier report, as if an old export had been restored.
  older: This export seems to be older than the last one.
  fewer: The number of rows fell from {before} to {after}.
  doubled: The number of rows jumped from {before} to {after}.
  larger: The values of {label} are about {after:rough} times as large as before, as if the unit had changed.
  smaller: The values of {label} were about {after:rough} times as large before, as if the unit had changed.
  mixed: The values of {label} vary far more than before, as if some were in another unit.
  missing: The share of rows with no value of {label} rose from {before:percent} to {after:percent}.
  absent: The rows of {label} are gone.
  advice: Check the export, and correct it if it is wrong. If the change is real, accept it by running with --release.
