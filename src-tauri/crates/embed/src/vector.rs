pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(crate) fn add(total: &mut [f32], addend: &[f32]) {
    total.iter_mut().zip(addend).for_each(|(total, addend)| *total += addend);
}

pub(crate) fn sum(vectors: impl IntoIterator<Item = impl AsRef<[f32]>>) -> Vec<f32> {
    let mut total = Vec::new();
    for vector in vectors {
        total.resize(vector.as_ref().len(), 0.0);
        add(&mut total, vector.as_ref());
    }
    total
}

/// The direction of the vectors' mean, as a vector of unit length.
pub(crate) fn direction(vectors: impl IntoIterator<Item = impl AsRef<[f32]>>) -> Vec<f32> {
    let total = sum(vectors);
    let length = dot(&total, &total).sqrt().max(f32::MIN_POSITIVE);
    total.into_iter().map(|value| value / length).collect()
}

/// What is left of `vector` once its part along `unit` is taken out.
pub(crate) fn without(vector: &[f32], unit: &[f32]) -> Vec<f32> {
    let along = dot(vector, unit);
    vector.iter().zip(unit).map(|(value, unit)| value - along * unit).collect()
}
