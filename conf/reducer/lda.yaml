# LDA with its shrinkage chosen from the training rows.
lda:
  _target_: dimred.FisherLDA
  shrinkage: auto
