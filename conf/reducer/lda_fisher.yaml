# Textbook LDA, unshrunk.
lda_fisher:
  _target_: dimred.FisherLDA
  shrinkage: null
