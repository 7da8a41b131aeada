# Kernel PCA; a null gamma is 1 / features, which suits standardised columns.
kernel_pca:
  _target_: sklearn.decomposition.KernelPCA
  kernel: rbf
  gamma: null
  remove_zero_eig: true
