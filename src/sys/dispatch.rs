//! Compiles a hot loop twice, and picks at run time the copy that this CPU can run.

/// Runs `work`, with AVX2 and BMI instructions if the CPU has them. Only code that is inlined into
/// `work` gains, so mark it and what it calls `#[inline(always)]`.
#[inline(always)]
pub(crate) fn with_best_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn modern<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        if !super::portable_only()
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
        {
            // SAFETY: the CPU was just seen to have every feature that `modern` is compiled for.
            return unsafe { modern(work) };
        }
    }
    work()
}
