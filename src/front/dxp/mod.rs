//! DXP, the TCP protocol of Dam, Kingsrow and Moby Dam.
