# To rerun this study, from the folder in which it first ran:
#   python -m dimred.run --config-path STUDY_DIR --config-name config
data: iris
target: null
sample: null
group: null
batch: null
group_pattern: null
drop: []
keep: []
exclude: []
features: []
labels: null
test_data: null
read:
  sep: null
  decimal: null
  header: null
  skip_rows: null
  encoding: null
  sheet: null
  transpose: false
  missing: []
labels_read:
  sep: null
  decimal: null
  header: null
  skip_rows: null
  encoding: null
  sheet: null
  transpose: false
  missing: []
scaler:
  standard:
    _target_: sklearn.preprocessing.StandardScaler
chains:
- standard
reducer:
  pca:
    _target_: dimred.EigenPCA
    whiten: false
  lda:
    _target_: dimred.FisherLDA
    shrinkage: auto
classifier:
  LogisticRegression:
    _target_: sklearn.linear_model.LogisticRegression
    C: 0.5
    class_weight: null
    dual: false
    fit_intercept: true
    intercept_scaling: 1
    l1_ratio: 0.0
    max_iter: 100
    n_jobs: null
    penalty: deprecated
    random_state: null
    solver: lbfgs
    tol: 0.0001
    verbose: 0
    warm_start: false
n_components:
- 1
- 3
tune: {}
balance: true
cv: kfold
folds: 2
repeats: 1
test_size: 0.3
seed: 0
metric: balanced_accuracy
positive: null
margin: 0.02
verdict: true
permutations: 0
train_sizes: []
report: false
walkthrough: false
training_rows: needed
n_jobs: 1
engine: local
scheduler: null
default_classifiers: false
