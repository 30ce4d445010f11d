# The rule for each field of the results. A field that is not listed is withheld. docs/development.md has the rules.
Check:
  safe: verdict
  handled: reason measures refit placing
Inflation:
  safe: parts gvif df
InfluentialRow:
  safe: row
  individual: leverage standardised_residual cooks_distance
Placing:
  safe: precedence tables tests
  handled: plots variant
Refit:
  safe: change
  handled: main changed
TestResult:
  safe: statistic p_value df reason
DerivedColumn:
  safe: name label kind definition conditions by difference_of undefined
  handled: bands
Exclusion:
  safe: cause rows detail
  handled: by_level
Join:
  safe: name by matched unmatched joined_rows unused repeats
Limits:
  safe: label rule
  handled: below above
Source:
  safe: name sha256 group reading joins derived limits times subject
  handled: stacked
StackedFile:
  safe: name
  handled: rows offset
Variable:
  safe: name label unit per meaningful_difference date_origin ordered better against_overall change_of
    hides_extremes has_label event
  handled: levels reference codes
Equation:
  safe: example validation
  handled: terms example_total
EquationTerm:
  handled: factors coefficient resolution
Factor:
  safe: column level log power truncated
  handled: shift
Validation:
  safe: rmse folds outcome_sd c_statistic
AdjustedMean:
  safe: level
  handled: at
AnovaRow:
  safe: parts df critical_f
  handled: sum_sq f p_value partial_r_squared reported
Coefficient:
  safe: parts
  handled: standardised resolution
Comparison:
  safe: predictor kind step support
  handled: start end at baseline
DescribedColumn:
  safe: variable missing
Effect:
  safe: lead
  handled: comparison start_mean measures
Measure:
  safe: name method reason
  handled: estimate ci_low ci_high
Estimate:
  handled: estimate classical reported
FitStatistics:
  safe: centred residual_se df_model df_residual critical_f ss_error rmse mae loo_rmse aic bic perfect reason
  handled: r r_squared adj_r_squared f f_p_value ss_regression ss_total
LikelihoodFit:
  safe: centred df_model df_residual perfect
  handled: deviance c_statistic dispersion aic bic
Inference:
  safe: method
  handled: std_error t df p_value ci_low ci_high critical_t reason missing_information
JointTest:
  safe: method df
  handled: f df_denominator p_value reason
Prediction:
  safe: at assumed pi_method extrapolation outside
  handled: mean ci_low ci_high classical_ci_low classical_ci_high pi_low pi_high classical_pi_low classical_pi_high
Relation:
  safe: predictor moderators family curved
  handled: effects crude overall moderation means pairs usual_ranges widest peaks trend trend_slope nonlinearity adjusted_p
Scores:
  safe: kept figures extrapolation problems pi_method standing
ExternalValidation:
  safe: n rmse mean_error slope coverage c_statistic groups
CalibrationGroup:
  safe: n predicted observed
IntervalEstimate:
  safe: estimate ci_low ci_high
TermPart:
  safe: column log power spline_piece level
WorkedCalculation:
  handled: n sum_x sum_y sum_xy sum_xx sum_yy centred_xy centred_xx
ControlLimits:
  safe: skew lowest lower_centre upper_centre critical_t row_variance tau_squared inner_t
Benchmark:
  safe: reason place
  handled: funnel
OverTime:
  safe: column every rounded
  handled: periods undated
Period:
  safe: name place
  handled: status n subjects events non_events observed expected low high signal sustained rows_with_events wild_subject
Funnel:
  safe: overall_mean p_value p_value_within limits
  handled: predictor levels
FunnelLevel:
  safe: level
  handled: rows subjects mean difference std_error effective_rows low high position ci_low ci_high
Imputation:
  safe: times rows complete_rows missing_information weakness
  handled: variables complete_case_coefficients complete_case_effects
Weakness:
  safe: reason column
Band:
  safe: at
  handled: x middle low high means counterfactual observed
EventBins:
  counts: members
  of_counted: x observed low high fitted spread rows
EventPlots:
  safe: by_fitted by_predictor
Survival:
  safe: horizon censored ticks
  handled: predictor groups log_rank median_follow_up curves
SurvivalGroup:
  handled: name n events non_events competing median median_ci_low median_ci_high risk risk_ci_low
    risk_ci_high rmst rmst_ci_low rmst_ci_high reason
RiskCurve:
  handled: name exact on_grid at_risk
Steps:
  handled: times risks low high subjects end
SurvivalPlots:
  safe: over_follow_up along_predictors
  handled: pulls still_followed
Ratios:
  safe: assumed
  counts: events
  of_counted: x ratios low high
Boxes:
  handled: levels five_numbers limits
Curve:
  safe: predictor adjusted groups levels log_x log_y
  handled: bands scatter
Means:
  handled: x y rows weights
ResidualPlots:
  handled: fitted by_predictor quantiles quantile_band histogram scale_location in_order influence added_variable
ScatterData:
  handled: x y extent counts trend named weights means cell_rows
Privacy:
  safe: min_count hides_individuals reasons moved_references touches_answer
DataChange:
  safe: kind label
  handled: before after
Group:
  safe: population level
  handled: rows
Statistic:
  safe: group variable name kind level per_subject
  handled: value
Correlation:
  safe: first second
  handled: r
ExtraAnalysis:
  safe: name agreement nested nested_reported
  handled: results error p_value adjusted_p outcome_sd
EstimateSet:
  safe: privacy
  handled: survival rows procedure coefficients relations funnels primary statistics fit checks imputation
Modelled:
  safe: model
  handled: variables
Attendance:
  safe: time by groups
  handled: visits
Visit:
  safe: value until
  handled: seen
Procedure:
  safe: method clusters lag zero_in_range never_negative solved_directly strata psus absent_references structure
  handled: knots typical_outcome
AllSites:
  safe: title subjects min_count left_out files has_primary cautions provenance
  handled: sites coefficients effects
Contribution:
  safe: site estimate reported pooling_std_error weight
IncludedSite:
  safe: label warnings
  counts: rows_read rows_used subjects
LeftOutSite:
  safe: label reason detail
Pooled:
  safe: estimate reported tau_squared i_squared q q_p_value prediction contributions
PooledCoefficient:
  safe: parts pooled left_out
PooledEffect:
  safe: effect pooled left_out without_cautions outliers without_outliers
Provenance:
  safe: config_sha256 versions created
  handled: source
Results:
  safe: title subjects described scores scoring_error external_validation event_plots survival_plots tests collinearity
  handled: attendance correlations overall anova predictions equation compared
    secondary_outcomes sensitivity subgroups worked influential curves residual_plots provenance data_changes
    for_pooling over_time benchmark
Rows:
  safe: read used missing subjects
  counts: events non_events
  handled: exclusions
ModelComparison:
  handled: main models counts
Subgroups:
  safe: error
  handled: variable interaction levels primary_interaction rows
measures:
  counts: events
  safe: fewest dispersion comparison time later_time other_level
    reason predictor predictors partner entry vif wider p_value rows ratio understated clusters column id
    outcome_share centre strata psus df correlation times row_numbers share_of_unexplained groups dropped most_missing
    differs_in level missed missing_information skewness excess_kurtosis misses values coefficients rows_per_coefficient
  handled: early late left other_left
    shift isolation inflation studentised narrowing share difference level_share other_share limit level_rows
