# LDA on leading principal components (Fisherfaces, DAPC).
pca_lda:
  _target_: dimred.PCALDA
  n_pca: 0.95
