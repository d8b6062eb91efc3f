spanfold_library(access PUBLIC spanfold_store PRIVATE OpenSSL::Crypto)
