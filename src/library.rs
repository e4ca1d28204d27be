//! The CheckerBoard engine as a dynamic library. Linking `damka` brings in the exports of `front/checkerboard`.

use damka as _;
