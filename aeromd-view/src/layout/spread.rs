/// The places nearest to `wanted`, by least squares, that keep their order and are `gap` apart.
pub(super) fn spread(wanted: &[f32], gap: f32) -> Vec<f32> {
    // With the gaps taken out, any run that goes downhill is replaced by its mean.
    let mut runs: Vec<(f64, usize)> = Vec::new();
    for (n, &place) in wanted.iter().enumerate() {
        let (mut sum, mut count) = (f64::from(place) - n as f64 * f64::from(gap), 1);
        while let Some(run) = runs.pop_if(|run| run.0 / run.1 as f64 > sum / count as f64) {
            (sum, count) = (sum + run.0, count + run.1);
        }
        runs.push((sum, count));
    }
    let levels =
        runs.into_iter().flat_map(|(sum, count)| std::iter::repeat_n(sum / count as f64, count));
    levels.enumerate().map(|(n, level)| (level + n as f64 * f64::from(gap)) as f32).collect()
}
