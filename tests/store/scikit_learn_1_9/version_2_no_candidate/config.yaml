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
  ColumnTransformer:
    _target_: sklearn.compose.ColumnTransformer
    n_jobs: null
    remainder: drop
    sparse_threshold: 0.3
    transformer_weights: null
    transformers:
    - - standardscaler
      - _target_: sklearn.preprocessing.StandardScaler
        copy: true
        with_mean: true
        with_std: true
      - - sepal length (cm)
    verbose: false
    verbose_feature_names_out: true
chains:
- ColumnTransformer
reducer:
  pca:
    _target_: dimred.EigenPCA
    whiten: false
classifier:
  knn:
    _target_: sklearn.neighbors.KNeighborsClassifier
    _balance_: priors
    n_neighbors: 5
    weights: uniform
n_components:
- 1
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
