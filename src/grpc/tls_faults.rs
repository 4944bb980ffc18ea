//! rustls's errors as a cause and a remedy, for the server and the command line's client.

/// A part of rustls's message, and what to say in its place. The messages are matched as text, because that is
/// all that HTTP/2 keeps of an error.
const FAULTS: [(&str, &str); 12] = [
    (
        "CaUsedAsEndEntity",
        "the certificate is marked as an authority's (CA:TRUE), as `openssl req -x509` does by default; \
         make it again with `-addext basicConstraints=CA:FALSE`",
    ),
    (
        "UnsupportedCertVersion",
        "the certificate is X.509 version 1, as `openssl x509 -req` makes when given no extensions; \
         issue it again as version 3, with a subjectAltName",
    ),
    (
        "not valid for any names",
        "the certificate has no subjectAltName, and its common name does not count; \
         make it again with `-addext subjectAltName=DNS:HOST`",
    ),
    (
        "failed to parse private key",
        "the key is of a kind that is not supported, such as P-521; \
         use ECDSA P-256 or P-384, Ed25519, or RSA of 2048 to 4096 bits",
    ),
    (
        "UnsupportedSignatureAlgorithm",
        "the certificate was signed in a way that is not supported, such as with a P-521 key or SHA-1; \
         sign it with P-256 and SHA-256, P-384 and SHA-384, Ed25519, or RSA and SHA-256",
    ),
    ("KeyMismatch", "the key is not that of the first certificate; give the two that were made together"),
    (
        "alert: HandshakeFailure",
        "the two sides have no algorithm in common, as when one has a P-521 key; \
         use ECDSA P-256 or P-384, Ed25519, or RSA",
    ),
    (
        "peer sent no certificates",
        "the client showed no certificate; it needs one from --tls-client-ca, with a key that is not P-521",
    ),
    ("UnknownIssuer", "the certificate was not signed by a trusted authority"),
    ("alert: UnknownCA", "the other side does not trust the authority that signed this side's certificate"),
    ("alert: CertificateUnknown", REFUSED),
    ("alert: BadCertificate", REFUSED),
];

const REFUSED: &str = "the other side refused this side's certificate; it must be X.509 version 3 with \
                       CA:FALSE, and a server's must have its name as a subjectAltName";

/// The message in plain words, or as it is if it needs none.
pub(crate) fn in_plain_words(message: &str) -> &str {
    FAULTS.iter().find(|(part, _)| message.contains(part)).map_or(message, |(_, words)| words)
}
