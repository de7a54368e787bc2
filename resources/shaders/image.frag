//VTK::System::Dec
//VTK::Output::Dec
// One layer of values, with premultiplied alpha. operations/display/Blending.cpp does the same on the CPU.
//Raysum::Variant
in vec2 texCoord;
uniform sampler2D values;
uniform sampler2D colors;
uniform float windowLow;
uniform float windowScale;
uniform float logGain;
uniform float lastColor;
uniform float opacity;
uniform vec2 fadeIn;      // The share of the opacity at the window's low end, and its slope.
uniform vec2 alphaRule;   // Alpha is x + y * opacity: 1 for the bottom layer, and 0 for one that is added.
uniform vec4 missingColor;

vec3 lookUp(sampler2D table, float fraction) {
    return texelFetch(table, ivec2(fraction * lastColor + 0.5, 0), 0).rgb;
}

float fractionOf(float value) {
    float fraction = clamp((value - windowLow) * windowScale, 0.0, 1.0);
    if (logGain > 0.0) {
        fraction = min(log(1.0 + logGain * fraction) / log(1.0 + logGain), 1.0);
    }
    return fraction;
}

vec4 premultiplied(vec3 color, float value, float fraction) {
    float share = opacity * min(fadeIn.x + fadeIn.y * fraction, 1.0);
    return isnan(value) ? missingColor : vec4(color * share, alphaRule.x + alphaRule.y * share);
}

#ifdef DEPTH_CODED

uniform sampler2D depths;
uniform sampler2D hues;
uniform float depthLow;
uniform float depthScale;
uniform float ground;
uniform bool nearest;

vec4 colorAt(ivec2 texel) {
    texel = clamp(texel, ivec2(0), textureSize(values, 0) - 1);
    float value = texelFetch(values, texel, 0).r;
    float fraction = fractionOf(value);
    float depth = (texelFetch(depths, texel, 0).r - depthLow) * depthScale;
    vec3 hue = lookUp(hues, isnan(depth) ? 0.0 : clamp(depth, 0.0, 1.0));
    return premultiplied(mix(vec3(ground), hue, lookUp(colors, fraction).g), value, fraction);
}

// It interpolates colours, because a depth between those of two structures is that of neither.
void main() {
    vec2 position = texCoord * vec2(textureSize(values, 0)) - 0.5;
    ivec2 texel = ivec2(floor(position));
    vec2 weight = nearest ? step(0.5, fract(position)) : fract(position);
    gl_FragData[0] = mix(mix(colorAt(texel), colorAt(texel + ivec2(1, 0)), weight.x),
                         mix(colorAt(texel + ivec2(0, 1)), colorAt(texel + ivec2(1, 1)), weight.x), weight.y);
}

#else

void main() {
    float value = texture(values, texCoord).r;
    float fraction = fractionOf(value);
    gl_FragData[0] = premultiplied(lookUp(colors, fraction), value, fraction);
}

#endif
