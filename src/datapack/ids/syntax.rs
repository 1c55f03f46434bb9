//! The syntax of resource ids: `NAMESPACE:PATH`, where the namespace `minecraft` may be left out.

/// The id with its namespace spelled out, if it is valid.
pub fn full_id(id: &str) -> Option<String> {
    let (namespace, path) = id.split_once(':').unwrap_or(("", id));
    let namespace = if namespace.is_empty() { "minecraft" } else { namespace };
    let is_plain = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '_' | '.' | '-');
    let is_valid = namespace.chars().all(is_plain) && !path.is_empty() && path.chars().all(|c| is_plain(c) || c == '/');
    is_valid.then(|| format!("{namespace}:{path}"))
}

/// The id as it may be written, where the game's own namespace can be left out.
pub fn without_namespace(id: &str) -> &str {
    id.strip_prefix("minecraft:").unwrap_or(id)
}
